"""Every model call, and what is built directly on one."""
