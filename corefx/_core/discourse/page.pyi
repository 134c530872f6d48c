from typing import final

@final
class Page: ...
