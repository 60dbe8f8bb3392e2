"""The `network` fixture refuses every connection but to the test's own servers, whatever the guard does."""

import socket
from ipaddress import IPv4Address, IPv6Address

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from ingest.errors import IngestError
from ingest.sources.guard import is_public, parse_address
from tests.support.feeds import jobs_json, redirect, reply

REFUSAL = "is not a public address"
PRIVATE = [
    *("127.0.0.1", "127.8.9.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.100.100.200"),
    *("169.254.169.254", "192.0.0.192", "168.63.129.16", "198.18.0.1", "224.0.0.1", "255.255.255.255"),
    *("::1", "::", "fe80::1", "fd00:ec2::254", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "::10.0.0.1"),
    *("64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::1", "2001::1"),
]


def test_the_fence_lets_nothing_out(network):
    stranger = network.server()
    del network.routes["127.0.0.1", stranger.port]
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", stranger.port))
    assert network.attempts == [("127.0.0.1", stranger.port)]


@pytest.mark.parametrize("ip", PRIVATE)
def test_a_private_address_is_refused_as_written_and_behind_a_name(fetch, network, ip):
    network.names["feeds.example"] = [ip]
    assert REFUSAL in fetch(f"http://[{ip}]/" if ":" in ip else f"http://{ip}/").message
    assert REFUSAL in fetch("http://feeds.example/").message
    assert network.attempts == []


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "127.1", "a.example@127.0.0.1", "127.0.0.1\\@a.example"])
def test_another_spelling_of_loopback_is_refused(fetch, network, host):
    assert REFUSAL in fetch(f"http://{host}/").message
    assert network.attempts == []


@pytest.mark.parametrize("address", ["file:///feed.csv", "ftp://feeds.example/", "gopher://feeds.example/"])
def test_only_http_is_fetched_after_a_redirect_too(fetch, network, address):
    network.public_server("feeds.example").serve("/", redirect(address))
    assert "Only addresses that start with http" in fetch(address).message
    assert "Only addresses that start with http" in fetch("http://feeds.example/").message
    assert len(network.attempts) == 1


def test_a_public_host_is_fetched_with_no_setting(fetch, network, open_ids):
    public = network.public_server("feeds.example")
    public.serve("/jobs", jobs_json(1))
    assert fetch("http://feeds.example/jobs").status == "done"
    assert (open_ids(), public.requests[0].headers["Host"]) == (["acme:1"], "feeds.example")


def test_one_private_address_among_a_names_refuses_it(fetch, network):
    network.public_server("feeds.example")
    network.names["feeds.example"].append("10.0.0.1")
    assert REFUSAL in fetch("http://feeds.example/").message
    assert network.attempts == []


def test_a_name_is_resolved_once_so_it_cannot_be_rebound(fetch, network):
    network.public_server("feeds.example").serve("/", jobs_json(1))
    [public] = network.names["feeds.example"]
    answers = iter([[public], ["127.0.0.1"]])
    network.names["feeds.example"] = lambda: next(answers)
    assert fetch("http://feeds.example/").status == "done"
    assert network.attempts == [(public, 80)]


@pytest.mark.parametrize("lead", ["redirect", "next page", "announced feed"])
def test_a_public_server_cannot_lead_to_a_private_one(fetch, network, open_ids, lead):
    inner = network.server()
    network.names["inner.example"] = ["127.0.0.1"]
    address = inner.serve("/jobs", jobs_json(2)).replace("127.0.0.1", "inner.example")
    html = f'<link rel="alternate" type="application/rss+xml" href="{address}">'
    replies = {
        "redirect": redirect(address),
        "next page": reply(jobs_json(1), Link=f'<{address}>; rel="next"'),
        "announced feed": reply(html, Content_Type="text/html"),
    }
    network.public_server("feeds.example").serve("/", replies[lead])
    assert REFUSAL in fetch("http://feeds.example/").message
    assert (inner.requests, open_ids()) == ([], [])


def test_the_setting_lets_in_only_the_hosts_and_ports_that_it_names(fetch, network, settings):
    named, other = network.server(), network.server()
    network.names["ats.internal"] = ["127.0.0.1"]
    settings.KINDRED_SOURCE_HOSTS = [f"ats.internal:{named.port}"]
    by_number = named.serve("/", jobs_json(1))
    assert fetch(f"http://ATS.internal:{named.port}/").status == "done"
    assert REFUSAL in fetch(by_number).message
    assert REFUSAL in fetch(f"http://ats.internal:{other.port}/").message


def test_a_certificate_must_be_trusted_and_for_the_hosts_name(fetch, network, monkeypatch, tmp_path):
    authority = trustme.CA()
    for name in ("feeds.example", "other.example"):
        network.public_server(name, authority.issue_cert("feeds.example")).serve("/", jobs_json(1))
    assert "is not trusted" in fetch("https://feeds.example/").message
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert fetch("https://feeds.example/").status == "done"
    assert "is not trusted" in fetch("https://other.example/").message


@given(st.ip_addresses(v=4))
def test_no_ipv6_form_makes_an_ipv4_address_more_public_than_it_is(ip):
    forms = [f"::ffff:{ip}", f"::{ip}", f"64:ff9b::{ip}", (0x2002 << 112) | (int(ip) << 80)]
    assert is_public(ip) or not any(is_public(IPv6Address(form)) for form in forms)


def test_public_addresses_pass():
    assert is_public(IPv4Address("93.184.215.14"))
    assert is_public(IPv6Address("2606:2800:21f::1"))
    assert is_public(IPv6Address("64:ff9b::93.184.215.14"))


@given(st.text("ab.:/@[]%?#\\ 1é\n\0", max_size=12))
def test_any_text_is_an_address_or_is_refused_without_being_quoted(rest):
    try:
        said = parse_address(f"http://hunter2:{rest}").origin.scheme
    except IngestError as error:
        said = str(error)
    assert "hunter2" not in said
