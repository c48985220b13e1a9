image: learn
cpu: 2
memory: 2
