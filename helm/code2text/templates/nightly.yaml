{{- $nightly := .Values.nightly }}
{{- $manifest := .Files.Get "files/code2text-nightly.yaml" | replace "Etc/UTC" $nightly.timezone | fromYaml }}
{{- $_ := set $manifest.metadata "labels" (include "code2text.labels" . | fromYaml) }}
{{- $_ := set $manifest.spec "schedules" (list $nightly.schedule) }}
{{- $_ := set $manifest.spec "suspend" (not $nightly.enabled) }}
{{- $_ := set $manifest.spec.workflowSpec "activeDeadlineSeconds" (mulf $nightly.hours 3600 | ceil | int) }}
{{- range $manifest.spec.workflowSpec.arguments.parameters }}
{{- if eq .name "set" }}{{ $_ := set . "value" (print .value " " $nightly.set | trim) }}{{ end }}
{{- end }}
{{- toYaml $manifest }}
