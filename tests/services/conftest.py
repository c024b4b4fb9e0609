import pytest

from claw_services._all import service_class
from service_client import EXERCISED, Client


@pytest.fixture
def app(request):
    return Client(request.module)


@pytest.fixture(scope="module", autouse=True)
def every_operation_succeeds_in_some_test(request):
    """Holds `test_X_service.py` to all of X's operations, whenever the whole file is run."""
    yield
    module = request.module
    selected = {item.originalname for item in request.session.items if item.module is module}
    if selected == {name for name in vars(module) if name.startswith("test_")}:
        operations = service_class(module.__name__.split("_")[1]).operations()
        assert not operations.keys() - EXERCISED[module], "no test has these succeed"
