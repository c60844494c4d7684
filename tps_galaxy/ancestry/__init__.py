"""The admixture model: fitting, projection and clustering of profiles."""
