image: learn
cpu: 2
memory: 2
memory_limit: 8
gpu: true
hours: 12
