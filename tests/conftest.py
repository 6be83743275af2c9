import pytest
from support import Project
from twins import Twins


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def twins(tmp_path_factory):
    """Makes a fresh project with these halves."""
    return lambda **files: Twins(tmp_path_factory.mktemp("twins")).halves(**files)
