{{/* Applies the values to one container template of files/, in place. Takes values and template. */}}
{{- define "code2text.step" }}
{{- $v := .values }}
{{- $container := .template.container }}
{{- $wanted := dict "gpu" (hasKey (.template.metadata.annotations | default dict) "code2text/gpu") }}
{{- $step := mergeOverwrite $wanted (deepCopy ($v.steps.all | default dict)) (get $v.steps .template.name | default dict) }}
{{- $image := trimPrefix "code2text-" $container.image }}

{{- if and $v.gpu.enabled $step.gpu }}
{{- $image = "cuda" }}
{{- $_ := set $container.resources.limits $v.gpu.resource "1" }}
{{- $_ := set .template "nodeSelector" (merge (dict) $v.gpu.nodeSelector $v.workflow.nodeSelector) }}
{{- $_ := set .template "tolerations" (concat $v.gpu.tolerations $v.workflow.tolerations | default list) }}
{{- end }}

{{- $_ := set $container "image" (get $v.images $image) }}
{{- $_ := set $container "imagePullPolicy" $v.images.pullPolicy }}
{{- $_ := mergeOverwrite $container.resources ($step.resources | default dict) }}
{{- if $step.hours }}
{{- $_ := set .template "activeDeadlineSeconds" (mulf $step.hours 3600 | ceil | int) }}
{{- end }}
{{- range $container.envFrom }}
{{- with .secretRef }}{{ $_ := set . "name" (get $v.secrets (trimPrefix "code2text-" .name)) }}{{ end }}
{{- end }}
{{- end }}
