"""Files and frames in, validated predictions out."""
