{{- $v := .Values }}
{{- if and $v.config.uri $v.config.text }}{{ fail "give config.uri or config.text, not both" }}{{ end }}
{{- $config := ternary "/etc/code2text/config.yaml" $v.config.uri (not (empty $v.config.text)) }}
{{- $unknown := omit $v.steps "all" }}

{{- range $name := list "code2text" "code2text-generation" "code2text-evaluation" }}
{{- $manifest := $.Files.Get (printf "files/%s.yaml" $name) | fromYaml }}
{{- $spec := $manifest.spec }}
{{- $_ := set $manifest.metadata "labels" (include "code2text.labels" $ | fromYaml) }}
{{- $_ := set $spec "serviceAccountName" $v.serviceAccount.name }}
{{- $_ := set $spec "imagePullSecrets" $v.images.pullSecrets }}
{{- $_ := set $spec "ttlStrategy" (dict "secondsAfterCompletion" (mul $v.workflow.keepDays 86400)) }}
{{- $_ := merge $spec (pick $v.workflow "parallelism" "nodeSelector" "tolerations") }}

{{- range $spec.arguments.parameters }}
{{- if and (eq .name "config") $config }}{{ $_ := set . "value" $config }}{{ end }}
{{- end }}

{{- range $spec.volumes }}
{{- if and (eq .name "models") $v.workflow.modelCacheClaim }}
{{- $_ := set (unset . "emptyDir") "persistentVolumeClaim" (dict "claimName" $v.workflow.modelCacheClaim) }}
{{- end }}
{{- end }}

{{- range $spec.templates }}
{{- if .container }}
{{- include "code2text.step" (dict "values" $v "template" .) }}
{{- $_ := unset $unknown .name }}
{{- end }}
{{- end }}
---
{{ toYaml $manifest }}
{{- end }}

{{- if $unknown }}{{ fail (printf "steps: no step is named %s" (keys $unknown | sortAlpha | join ", ")) }}{{ end }}
