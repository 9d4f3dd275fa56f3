"""Training: the loop, and the run that keeps its books."""

from .run import FOREVER, AgentFactory, Run, RunFinished, RunStopped, cannot_drive

__all__ = ["FOREVER", "AgentFactory", "Run", "RunFinished", "RunStopped", "cannot_drive"]
