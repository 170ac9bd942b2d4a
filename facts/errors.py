"""The errors that reach a user. Each prints as one plain line."""


class SpecproofError(Exception):
    """The root of every error that specproof raises on purpose."""


class DocumentError(SpecproofError):
    """A document cannot be used. The message is the cause; the caller adds the location."""


class ConfigError(SpecproofError):
    """A settings, vocabulary or rule file is wrong. The message names the file and the place."""


class WorkspaceError(SpecproofError):
    """A workspace cannot be opened or written."""


class UsageError(SpecproofError):
    """A call asks for something that does not exist or makes no sense."""


class ModelError(SpecproofError):
    """A request to a language model gave nothing usable. The message is the cause."""
