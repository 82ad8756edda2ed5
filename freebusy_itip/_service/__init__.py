"""The loop that joins the engine to the adapters."""
