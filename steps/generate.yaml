image: light
memory: 2
memory_limit: 8
hours: 12
services: [llm, neo4j]
