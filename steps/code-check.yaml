image: light
memory_limit: 8
hours: 12
services: [llm, neo4j]
