{{- define "code2text.labels" -}}
app.kubernetes.io/name: code2text
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}

{{/* The URL of a service: the chart's own when it is enabled, else the one given. */}}
{{- define "code2text.url" -}}
{{- if and .enabled .given }}
{{- fail (printf "a URL is given for %s, which the chart also deploys: set %s.enabled=false" .name .name) }}
{{- end }}
{{- ternary .own .given .enabled }}
{{- end }}

{{/* A variable taken from the key of a Secret: (list variable secret key). */}}
{{- define "code2text.secret" -}}
{name: {{ index . 0 }}, valueFrom: {secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 }}}}}
{{- end }}
