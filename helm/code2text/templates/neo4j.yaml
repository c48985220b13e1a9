{{- define "code2text.neo4j" }}
env:
  # The image takes any other variable that starts with NEO4J_ for a setting, and refuses it.
  - {{ include "code2text.secret" (list "PASSWORD" .Values.secrets.neo4j "NEO4J_PASSWORD") }}
  - {name: NEO4J_AUTH, value: neo4j/$(PASSWORD)}
  - {name: NEO4J_dbms_usage__report_enabled, value: "false"}
  - {name: NEO4J_client_allow__telemetry, value: "false"}
volumeMounts:
  - {name: data, mountPath: /data}
readinessProbe:
  tcpSocket: {port: bolt}
{{- end }}

{{- if .Values.neo4j.enabled }}
{{- include "code2text.service" (dict "root" . "name" "neo4j" "user" 7474 "ports" (dict "bolt" 7687 "browser" 7474)) }}
{{- end }}
