{{- define "code2text.vllm" }}
args:
  - {{ .Values.vllm.model | quote }}
  - --max-model-len={{ int .Values.vllm.maxModelLen }}
  - --max-num-seqs={{ int .Values.llm.capacity }}
  - --enable-prefix-caching
  # Free whitespace lets some models loop for ever under a JSON schema.
  - '--structured-outputs-config={"backend": "xgrammar", "disable_any_whitespace": true}'
  {{- range .Values.vllm.extraArgs }}
  - {{ . | quote }}
  {{- end }}
env:
  - {{ include "code2text.secret" (list "VLLM_API_KEY" .Values.secrets.llm "OPENAI_API_KEY") }}
  - name: HF_TOKEN
    valueFrom:
      secretKeyRef: {name: {{ .Values.secrets.llm | quote }}, key: HF_TOKEN, optional: true}
  - {name: VLLM_NO_USAGE_STATS, value: "1"}
  - {name: HF_HUB_DISABLE_TELEMETRY, value: "1"}
  {{- range $name, $value := .Values.env }}
  - {name: {{ $name | quote }}, value: {{ $value | quote }}}
  {{- end }}
volumeMounts:
  # The weights, and the kernels compiled for them.
  - {name: data, mountPath: /home/vllm/.cache}
  - {name: shm, mountPath: /dev/shm}
startupProbe:
  httpGet: {path: /health, port: http}
  periodSeconds: 10
  failureThreshold: {{ mul 6 .Values.vllm.startupMinutes }}
readinessProbe:
  httpGet: {path: /health, port: http}
  timeoutSeconds: 10
livenessProbe:
  httpGet: {path: /health, port: http}
  timeoutSeconds: 10
  failureThreshold: 12
{{- end }}

{{- if .Values.vllm.enabled }}
{{- $resources := merge (deepCopy .Values.vllm.resources) (dict "limits" (dict .Values.gpu.resource 1)) }}
{{- $shm := dict "name" "shm" "emptyDir" (dict "medium" "Memory" "sizeLimit" "8Gi") }}
{{- $pod := set (pick .Values.gpu "nodeSelector" "tolerations") "volumes" (list $shm) }}
{{- include "code2text.service" (dict "root" . "name" "vllm" "user" 2000 "ports" (dict "http" 8000) "resources" $resources "pod" $pod) }}
{{- end }}
