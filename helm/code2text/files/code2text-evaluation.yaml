# Written by `python -m workflows`. Edit workflows/ or steps/, not this file.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: code2text-evaluation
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
        templateRef:
          name: code2text
          template: shards
      - depends: shards
        name: notice
        templateRef:
          name: code2text
          template: notice
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''notice'']}} > 0'
      - depends: notice
        name: graph
        templateRef:
          name: code2text
          template: graph
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''graph'']}} > 0'
      - depends: notice
        name: prepare
        templateRef:
          name: code2text
          template: prepare
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''prepare'']}} > 0'
      - depends: notice && prepare
        name: audit
        templateRef:
          name: code2text
          template: audit
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''audit'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: prepare
        name: embed-real
        templateRef:
          name: code2text
          template: embed-real
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''embed-real'']}}'
      - depends: notice && prepare
        name: gate-index
        templateRef:
          name: code2text
          template: gate-index
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''gate-index'']}} > 0'
      - depends: prepare && embed-real
        name: vectors
        templateRef:
          name: code2text
          template: vectors
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''vectors'']}} > 0'
      - depends: prepare && gate-index
        name: style
        templateRef:
          name: code2text
          template: style
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''style'']}} > 0'
      - depends: notice && prepare
        name: tokenise
        templateRef:
          name: code2text
          template: tokenise
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''tokenise'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && tokenise
        name: grid
        templateRef:
          name: code2text
          template: grid
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''grid'']}}'
      - depends: tokenise && grid
        name: choose
        templateRef:
          name: code2text
          template: choose
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''choose'']}} > 0'
      - depends: notice && prepare && choose
        name: sweep-plan
        templateRef:
          name: code2text
          template: sweep-plan
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''sweep-plan'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && prepare && sweep-plan
        name: sweep
        templateRef:
          name: code2text
          template: sweep
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''sweep'']}}'
      - depends: sweep-plan && sweep
        name: recommend
        templateRef:
          name: code2text
          template: recommend
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''recommend'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && prepare
        name: train
        templateRef:
          name: code2text
          template: train
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''train'']}}'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && prepare
        name: train-real
        templateRef:
          name: code2text
          template: train-real
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''train-real'']}}'
      - depends: notice && graph && prepare && audit && gate-index && embed-real && vectors && style && tokenise && grid && choose && sweep-plan && sweep && recommend && train-real && train
        name: report
        templateRef:
          name: code2text
          template: report
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''report'']}} > 0'
      - depends: notice && prepare && gate-index && report && train-real && train && style && choose && recommend
        name: release
        templateRef:
          name: code2text
          template: release
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''release'']}} > 0'
    failFast: false
    name: pipeline
  volumes:
  - emptyDir: {}
    name: tmp
  - emptyDir: {}
    name: models
  - configMap:
      name: code2text
    name: config
