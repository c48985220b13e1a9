"""A nomenclature's notice: its codes, their tree and their explanatory notes."""
