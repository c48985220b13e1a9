{{- define "code2text.qdrant" }}
env:
  - {{ include "code2text.secret" (list "QDRANT__SERVICE__API_KEY" .Values.secrets.qdrant "QDRANT_API_KEY") }}
  - {name: QDRANT__TELEMETRY_DISABLED, value: "true"}
volumeMounts:
  - {name: data, mountPath: /qdrant/storage}
readinessProbe:
  httpGet: {path: /readyz, port: http}
  timeoutSeconds: 5
{{- end }}

{{- if .Values.qdrant.enabled }}
{{- include "code2text.service" (dict "root" . "name" "qdrant" "user" 1000 "ports" (dict "http" 6333)) }}
{{- end }}
