{{/*
A service of one pod: its volume, its address inside the cluster, its Deployment.
Takes root, name, user, ports (by name) and optionally resources and pod (placement, volumes).
The template "code2text.NAME" gives what is particular to its container.
*/}}
{{- define "code2text.service" }}
{{- $values := get .root.Values .name }}
{{- $labels := include "code2text.labels" .root }}
{{- $selector := dict "app.kubernetes.io/name" "code2text" "app.kubernetes.io/component" .name }}
{{- $pod := .pod | default dict }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: code2text-{{ .name }}
  labels: {{- $labels | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with $values.storage.className }}
  storageClassName: {{ . | quote }}
  {{- end }}
  resources:
    requests:
      storage: {{ $values.storage.size }}
---
apiVersion: v1
kind: Service
metadata:
  name: code2text-{{ .name }}
  labels: {{- $labels | nindent 4 }}
spec:
  type: ClusterIP
  selector: {{ toJson $selector }}
  ports:
    {{- range $name, $port := .ports }}
    - {name: {{ $name }}, port: {{ $port }}}
    {{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: code2text-{{ .name }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: 1
  # Two pods cannot share the volume, or the GPU.
  strategy: {type: Recreate}
  progressDeadlineSeconds: {{ add 600 (mul 60 ($values.startupMinutes | default 0)) }}
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{ toJson $selector }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets: {{ toJson .root.Values.images.pullSecrets }}
      nodeSelector: {{ toJson ($pod.nodeSelector | default dict) }}
      tolerations: {{ toJson ($pod.tolerations | default list) }}
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ .user }}
        fsGroup: {{ .user }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: code2text-{{ .name }}}
        {{- range $pod.volumes }}
        - {{ toJson . }}
        {{- end }}
      containers:
        - name: {{ .name }}
          image: {{ $values.image | quote }}
          imagePullPolicy: {{ .root.Values.images.pullPolicy }}
          resources: {{ toJson (.resources | default $values.resources) }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          ports:
            {{- range $name, $port := .ports }}
            - {name: {{ $name }}, containerPort: {{ $port }}}
            {{- end }}
          {{- include (print "code2text." .name) .root | trim | nindent 10 }}
{{- end }}
