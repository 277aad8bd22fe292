"""Events: organising one, and registering for it."""
