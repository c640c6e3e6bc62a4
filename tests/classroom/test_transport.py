from types import SimpleNamespace
from unittest.mock import Mock

from jupyter_server.extension.manager import ExtensionPackage
from jupyter_server.services.kernels.connection.base import BaseKernelWebsocketConnection

from pckv_lib.classroom.widgets import transport


def test_the_configured_connection_is_kept_and_sends_at_once():
    class Configured(BaseKernelWebsocketConnection):
        websocket_handler = Mock()

        def connect(self):
            return "connected"

    settings = {"kernel_websocket_connection_class": Configured}
    extension = ExtensionPackage(name=transport.__name__, enabled=True)
    extension.load_all_points(SimpleNamespace(web_app=SimpleNamespace(settings=settings)))
    assert settings["kernel_websocket_connection_class"]().connect() == "connected"
    Configured.websocket_handler.set_nodelay.assert_called_once_with(True)
