image: light
memory_limit: 2
services: [neo4j]
