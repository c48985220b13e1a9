image: light
memory_limit: 8
