image: light
cpu: 2
memory: 2
memory_limit: 8
