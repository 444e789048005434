SELECT fundqa._sample_outdated();
