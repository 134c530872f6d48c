"""What every other folder needs: errors, checks, files and worker pools."""
