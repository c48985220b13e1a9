# Written by `python -m workflows`. Edit workflows/ or steps/, not this file.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: code2text-generation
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
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && prepare && gate-index
        name: brief
        templateRef:
          name: code2text
          template: brief
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''brief'']}}'
      - depends: notice && graph && prepare
        name: plan
        templateRef:
          name: code2text
          template: plan
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''plan'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && gate-index && plan
        name: generate
        templateRef:
          name: code2text
          template: generate
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''generate'']}}'
      - depends: notice && gate-index && generate
        name: gate
        templateRef:
          name: code2text
          template: gate
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''gate'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: gate
        name: embed-drafts
        templateRef:
          name: code2text
          template: embed-drafts
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''embed-drafts'']}}'
      - depends: prepare && gate && embed-real && embed-drafts
        name: labelguard
        templateRef:
          name: code2text
          template: labelguard
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''labelguard'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && prepare && gate-index && plan && embed-real && vectors && labelguard
        name: retext
        templateRef:
          name: code2text
          template: retext
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''retext'']}}'
      - depends: notice && gate-index && retext
        name: gate-retext
        templateRef:
          name: code2text
          template: gate-retext
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''gate-retext'']}} > 0'
      - arguments:
          parameters:
          - name: shard
            value: '{{item}}'
        depends: notice && graph && gate && gate-retext && brief
        name: code-check
        templateRef:
          name: code2text
          template: code-check
        withSequence:
          count: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''code-check'']}}'
      - depends: notice && prepare && gate-index && gate && gate-retext && brief && code-check
        name: align
        templateRef:
          name: code2text
          template: align
        when: '{{=fromJSON(tasks.shards.outputs.parameters.widths)[''align'']}} > 0'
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
