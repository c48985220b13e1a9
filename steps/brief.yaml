image: light
memory: 2
memory_limit: 8
hours: 6
services: [llm, neo4j]
