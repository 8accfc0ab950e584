import pytest
from django.core.mail import mailers as configured

from commonscore.configuration.environment import mailers


@pytest.mark.parametrize(
    ("address", "port", "starts_tls", "is_tls_at_once"),
    [
        ("smtp://127.0.0.1", 25, False, False),
        ("smtp+tls://127.0.0.1", 587, True, False),
        ("smtp+tls://127.0.0.1:25", 25, True, False),
        ("smtps://127.0.0.1", 465, False, True),
    ],
)
def test_a_mail_servers_scheme_sets_its_encryption_and_usual_port(
    monkeypatch, settings, address, port, starts_tls, is_tls_at_once
):
    monkeypatch.setenv("EMAIL_URL", address)
    settings.MAILERS = mailers()
    server = configured.default
    assert (server.port, bool(server.use_tls), bool(server.use_ssl)) == (port, starts_tls, is_tls_at_once)
