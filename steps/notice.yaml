image: light
memory_limit: 4
