{{- $v := .Values }}
{{- $s3 := include "code2text.url" (dict "name" "minio" "enabled" $v.minio.enabled "given" $v.minio.url "own" "http://code2text-minio:9000") }}
{{- $llm := include "code2text.url" (dict "name" "vllm" "enabled" $v.vllm.enabled "given" $v.llm.url "own" "http://code2text-vllm:8000/v1") }}
{{- $neo4j := include "code2text.url" (dict "name" "neo4j" "enabled" $v.neo4j.enabled "given" $v.neo4j.url "own" "bolt://code2text-neo4j:7687") }}
{{- $qdrant := include "code2text.url" (dict "name" "qdrant" "enabled" $v.qdrant.enabled "given" $v.qdrant.url "own" "http://code2text-qdrant:6333") }}
{{- $store := $v.store | default (ternary (print "s3://" $v.minio.bucket) "" $v.minio.enabled) }}
{{- if gt (int $v.llm.pods) (int $v.llm.capacity) }}
{{- fail "llm.pods is over llm.capacity: each pod needs at least one call in flight" }}
{{- end }}
{{- $settings := dict
  "store" (required "without the chart's MinIO, set store to s3://bucket/prefix" $store)
  "neo4j.url" $neo4j
  "qdrant.url" $qdrant
  "llm.url" $llm
  "llm.own_url" (ternary $llm "" $v.vllm.enabled)
  "llm.model" (ternary $v.vllm.model $v.llm.model $v.vllm.enabled)
  "llm.concurrency" (div $v.llm.capacity $v.llm.pods)
}}
{{- $words := list }}
{{- range $key, $value := $settings }}
{{- if $value }}{{ $words = append $words (print $key "=" $value) }}{{ end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: code2text-env
  labels: {{- include "code2text.labels" . | nindent 4 }}
data:
  CHART_SETTINGS: {{ join " " $words | quote }}
  {{- with $s3 }}
  AWS_ENDPOINT_URL: {{ . | quote }}
  {{- end }}
  {{- range $name, $value := $v.env }}
  {{ $name | quote }}: {{ $value | quote }}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: code2text
  labels: {{- include "code2text.labels" . | nindent 4 }}
data:
  # The size of the semaphore that the steps take to call the LLM.
  llm-pods: {{ int $v.llm.pods | quote }}
  {{- with $v.config.text }}
  config.yaml: {{ toJson . }}
  {{- end }}
