image: light
memory_limit: 8
services: [neo4j]
