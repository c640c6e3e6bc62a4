"""A Jupyter server extension that sends each of a kernel's messages to the browser at once.

By default TCP holds a small message until the one before it is acknowledged (Nagle's algorithm),
and in a quick exchange the browser's side waits 40 ms to acknowledge. So would each frame of a
dragged slider, which follows the kernel's "busy" message. Installing the package turns this on,
through the file in jupyter-config/.
"""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    settings = server.web_app.settings
    usual: Any = settings["kernel_websocket_connection_class"]

    class Undelayed(usual):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = Undelayed
