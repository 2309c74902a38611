"""TSN, C3D and PoseC3D, as parts of MMAction2. Importing `plugin` registers them all."""
