# Written by `python -m workflows`. Edit workflows/ or steps/, not this file.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: code2text
spec:
  arguments:
    parameters:
    - description: An s3:// URI or a path.
      name: config
      value: /opt/example/config.yaml
    - description: 'Overrides, such as: run=trial seed=3'
      name: set
      value: ''
  entrypoint: pipeline
  securityContext:
    fsGroup: 1000
    fsGroupChangePolicy: OnRootMismatch
    runAsNonRoot: true
    runAsUser: 1000
    seccompProfile:
      type: RuntimeDefault
  serviceAccountName: code2text
  templates:
  - dag:
      failFast: false
      tasks:
      - name: shards
        template: shards
      - depends: shards
        name: notice
        template: notice
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''notice'']}} > 0'
      - depends: notice
        name: graph
        template: graph
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''graph'']}} > 0'
      - depends: notice
        name: prepare
        template: prepare
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''prepare'']}} > 0'
      - depends: notice && prepare
        name: audit
        template: audit
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''audit'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: prepare
        name: embed-real
        template: embed-real
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''embed-real'']}}'
      - depends: notice && prepare
        name: gate-index
        template: gate-index
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''gate-index'']}} > 0'
      - depends: prepare && embed-real
        name: vectors
        template: vectors
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''vectors'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && prepare && gate-index
        name: brief
        template: brief
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''brief'']}}'
      - depends: notice && graph && prepare
        name: plan
        template: plan
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''plan'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && gate-index && plan
        name: generate
        template: generate
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''generate'']}}'
      - depends: notice && gate-index && generate
        name: gate
        template: gate
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''gate'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: gate
        name: embed-drafts
        template: embed-drafts
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''embed-drafts'']}}'
      - depends: prepare && gate && embed-real && embed-drafts
        name: labelguard
        template: labelguard
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''labelguard'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && prepare && gate-index && plan && embed-real && vectors && labelguard
        name: retext
        template: retext
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''retext'']}}'
      - depends: notice && gate-index && retext
        name: gate-retext
        template: gate-retext
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''gate-retext'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && gate && gate-retext && brief
        name: code-check
        template: code-check
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''code-check'']}}'
      - depends: notice && prepare && gate-index && gate && gate-retext && brief && code-check
        name: align
        template: align
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''align'']}} > 0'
      - depends: prepare && gate-index && gate && gate-retext && align
        name: style
        template: style
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''style'']}} > 0'
      - depends: notice && prepare
        name: tokenise
        template: tokenise
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''tokenise'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && tokenise
        name: grid
        template: grid
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''grid'']}}'
      - depends: tokenise && grid
        name: choose
        template: choose
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''choose'']}} > 0'
      - depends: notice && prepare && choose && gate && gate-retext && align
        name: sweep-plan
        template: sweep-plan
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''sweep-plan'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && prepare && sweep-plan && gate && gate-retext && align
        name: sweep
        template: sweep
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''sweep'']}}'
      - depends: sweep-plan && sweep
        name: recommend
        template: recommend
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''recommend'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && prepare && gate && gate-retext && align
        name: train
        template: train
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''train'']}}'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && prepare
        name: train-real
        template: train-real
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''train-real'']}}'
      - depends: notice && graph && prepare && audit && gate-index && plan && generate && embed-real && embed-drafts && vectors && labelguard && retext && brief && code-check && gate && gate-retext && align && style && tokenise && grid && choose && sweep-plan && sweep && recommend && train-real && train
        name: report
        template: report
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''report'']}} > 0'
      - depends: notice && prepare && gate-index && report && gate && gate-retext && align && train-real && train && labelguard && style && choose && recommend
        name: release
        template: release
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''release'']}} > 0'
    failFast: false
    name: pipeline
  - activeDeadlineSeconds: 900
    container:
      args:
      - shards
      - '{{workflow.parameters.config}}'
      - --out
      - /tmp/shards.json
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 1Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: shards
    name: shards
    outputs:
      parameters:
      - name: widths
        valueFrom:
          path: /tmp/shards.json
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - notice
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 4Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: notice
    name: notice
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - graph
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-neo4j
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 2Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: graph
    name: graph
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - prepare
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '2'
          memory: 8Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: prepare
    name: prepare
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 14400
    container:
      args:
      - step
      - audit
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: audit
    name: audit
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - embed-real
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-embeddings
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: embed-real
    name: embed-real
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - gate-index
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '2'
          memory: 8Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: gate-index
    name: gate-index
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 14400
    container:
      args:
      - step
      - vectors
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-qdrant
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '1'
          memory: 16Gi
        requests:
          cpu: '1'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: vectors
    name: vectors
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 21600
    container:
      args:
      - step
      - brief
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-llm
          optional: true
      - secretRef:
          name: code2text-neo4j
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 8Gi
        requests:
          cpu: '1'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      labels:
        code2text/step: brief
    name: brief
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
    synchronization:
      semaphores:
      - configMapKeyRef:
          key: llm-pods
          name: code2text
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - plan
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-neo4j
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 8Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: plan
    name: plan
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - generate
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-llm
          optional: true
      - secretRef:
          name: code2text-neo4j
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 8Gi
        requests:
          cpu: '1'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      labels:
        code2text/step: generate
    name: generate
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
    synchronization:
      semaphores:
      - configMapKeyRef:
          key: llm-pods
          name: code2text
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - gate
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '2'
          memory: 8Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: gate
    name: gate
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 21600
    container:
      args:
      - step
      - embed-drafts
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-embeddings
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: embed-drafts
    name: embed-drafts
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 14400
    container:
      args:
      - step
      - labelguard
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: labelguard
    name: labelguard
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - retext
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-llm
          optional: true
      - secretRef:
          name: code2text-embeddings
          optional: true
      - secretRef:
          name: code2text-neo4j
          optional: true
      - secretRef:
          name: code2text-qdrant
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: retext
    name: retext
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
    synchronization:
      semaphores:
      - configMapKeyRef:
          key: llm-pods
          name: code2text
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - gate-retext
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '2'
          memory: 8Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: gate-retext
    name: gate-retext
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - code-check
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-llm
          optional: true
      - secretRef:
          name: code2text-neo4j
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 8Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      labels:
        code2text/step: code-check
    name: code-check
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
    synchronization:
      semaphores:
      - configMapKeyRef:
          key: llm-pods
          name: code2text
  - activeDeadlineSeconds: 14400
    container:
      args:
      - step
      - align
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '2'
          memory: 16Gi
        requests:
          cpu: '2'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: align
    name: align
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 21600
    container:
      args:
      - step
      - style
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-embeddings
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: style
    name: style
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - tokenise
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '2'
          memory: 16Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: tokenise
    name: tokenise
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - grid
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '2'
          memory: 8Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: grid
    name: grid
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - choose
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 4Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: choose
    name: choose
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - sweep-plan
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 8Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: sweep-plan
    name: sweep-plan
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - sweep
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '2'
          memory: 8Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: sweep
    name: sweep
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - recommend
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 4Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: recommend
    name: recommend
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - train
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: train
    name: train
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 43200
    container:
      args:
      - step
      - train-real
      - '{{workflow.parameters.config}}'
      - --shard
      - '{{inputs.parameters.shard}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-learn
      resources:
        limits:
          cpu: '4'
          memory: 16Gi
        requests:
          cpu: '4'
          memory: 4Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    inputs:
      parameters:
      - name: shard
    metadata:
      annotations:
        code2text/gpu: wanted
      labels:
        code2text/step: train-real
    name: train-real
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - report
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '1'
          memory: 8Gi
        requests:
          cpu: '1'
          memory: 1Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: report
    name: report
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  - activeDeadlineSeconds: 3600
    container:
      args:
      - step
      - release
      - '{{workflow.parameters.config}}'
      command:
      - code2text
      env:
      - name: CODE2TEXT_SET
        value: $(CHART_SETTINGS) {{workflow.parameters.set}}
      - name: OMP_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: POLARS_MAX_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: RAYON_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      - name: NUMBA_NUM_THREADS
        valueFrom:
          resourceFieldRef:
            resource: limits.cpu
      envFrom:
      - secretRef:
          name: code2text-s3
      - secretRef:
          name: code2text-mlflow
          optional: true
      - configMapRef:
          name: code2text-env
      image: code2text-light
      resources:
        limits:
          cpu: '2'
          memory: 8Gi
        requests:
          cpu: '2'
          memory: 2Gi
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
        readOnlyRootFilesystem: true
      volumeMounts:
      - mountPath: /tmp
        name: tmp
      - mountPath: /models
        name: models
      - mountPath: /etc/code2text
        name: config
        readOnly: true
    metadata:
      labels:
        code2text/step: release
    name: release
    retryStrategy:
      backoff:
        duration: 30s
        factor: 2
      expression: lastRetry.exitCode not in ['1', '2'] && !(lastRetry.message contains 'OOMKilled')
      limit: 5
      retryPolicy: Always
  volumes:
  - emptyDir: {}
    name: tmp
  - emptyDir: {}
    name: models
  - configMap:
      name: code2text
    name: config
