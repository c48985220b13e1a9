image: learn
memory: 2
hours: 4
services: [qdrant]
