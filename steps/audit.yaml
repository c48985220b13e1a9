image: learn
cpu: 4
memory: 4
hours: 4
