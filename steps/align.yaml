image: learn
cpu: 2
memory: 4
hours: 4
