{{- define "code2text.minio" }}
args: [server, /data, --console-address, ":9001"]
env:
  - {{ include "code2text.secret" (list "MINIO_ROOT_USER" .Values.secrets.s3 "AWS_ACCESS_KEY_ID") }}
  - {{ include "code2text.secret" (list "MINIO_ROOT_PASSWORD" .Values.secrets.s3 "AWS_SECRET_ACCESS_KEY") }}
  - {name: MINIO_UPDATE, value: "off"}
  - {name: HOME, value: /tmp}
volumeMounts:
  - {name: data, mountPath: /data}
lifecycle:
  # The pod is not ready until this ends, so a ready MinIO has its bucket.
  postStart:
    exec:
      command:
        - sh
        - -c
        - >-
          until mc alias set local http://127.0.0.1:9000 "$MINIO_ROOT_USER" "$MINIO_ROOT_PASSWORD"
          && mc mb --ignore-existing local/{{ .Values.minio.bucket }}; do sleep 1; done
readinessProbe:
  httpGet: {path: /minio/health/cluster, port: s3}
  timeoutSeconds: 5
livenessProbe:
  httpGet: {path: /minio/health/live, port: s3}
  timeoutSeconds: 10
  failureThreshold: 6
{{- end }}

{{- if .Values.minio.enabled }}
{{- include "code2text.service" (dict "root" . "name" "minio" "user" 1000 "ports" (dict "s3" 9000 "console" 9001)) }}
{{- end }}
