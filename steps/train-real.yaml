image: learn
cpu: 4
memory: 4
gpu: true
hours: 12
