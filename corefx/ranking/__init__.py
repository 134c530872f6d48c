"""The first pass of the default resolver: small networks that type mentions and rank links."""
