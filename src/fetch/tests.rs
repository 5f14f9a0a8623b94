//! The fetcher meets the lies of `audit --fetch`, with a table as the resolver and a transport in memory.

use std::collections::VecDeque;
use std::io::Write;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, RustlsConnector, Transport,
};

use super::{Error, Fetcher, Page, PageCheck};
use crate::guards::{Denial, PublicAddress};

const PUBLIC: &str = "1.2.3.4";
const FORBIDDEN: &[&str] = &[
    "http://127.0.0.1/",
    "//10.0.0.1/",
    "https://[::1]/",
    "http://0x7f.1/",
    "http://localhost/",
    "http://intranet.example/",
    "http://a.example:22/",
    "file:///p",
    "http://denied.example/",
    "http://10.0.0.1\\@a.example/",
    "http://[::ffff:10.0.0.1]/",
];

#[derive(Debug, Default)]
struct World {
    /// For each look-up of `a.example`. The last is repeated.
    answers: VecDeque<Vec<IpAddr>>,
    /// For each connection. One that has none is silent until the time is up.
    replies: VecDeque<Vec<u8>>,
    look_ups: usize,
    dialled: Vec<SocketAddr>,
    sent: Vec<u8>,
}

#[derive(Clone, Debug)]
struct Network(Arc<Mutex<World>>);

#[derive(Debug)]
struct Wire(Network, Option<VecDeque<u8>>, LazyBuffers);

impl Connector for Network {
    type Out = Wire;

    fn connect(&self, details: &ConnectionDetails, _: Option<()>) -> Result<Option<Wire>, ureq::Error> {
        assert!(details.config.proxy().is_none());
        let mut world = self.world();
        world.dialled.extend(details.addrs.iter());
        Ok(Some(Wire(
            self.clone(),
            world.replies.pop_front().map(VecDeque::from),
            LazyBuffers::new(1 << 16, 1 << 16),
        )))
    }
}

impl Transport for Wire {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.2
    }

    fn transmit_output(&mut self, amount: usize, _: NextTimeout) -> Result<(), ureq::Error> {
        self.0.world().sent.extend(&self.2.output()[..amount]);
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        assert!(*timeout.after <= Duration::from_secs(3600), "a wait has a limit");
        let reply = self.1.as_mut().ok_or(ureq::Error::Timeout(timeout.reason))?;
        let length = std::io::Read::read(reply, self.2.input_append_buf())?;
        self.2.input_appended(length);
        Ok(length > 0)
    }

    fn is_open(&mut self) -> bool {
        false
    }

    /// So that the client takes it for https too.
    fn is_tls(&self) -> bool {
        self.1.is_some()
    }
}

impl Network {
    fn new(answers: &[&[&str]], replies: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let answers =
            answers.iter().map(|answer| answer.iter().map(|it| it.parse().unwrap()).collect()).collect();
        Self(Arc::new(Mutex::new(World {
            answers,
            replies: replies.into_iter().collect(),
            ..World::default()
        })))
    }

    fn world(&self) -> std::sync::MutexGuard<'_, World> {
        self.0.lock().unwrap()
    }

    fn fetcher(&self) -> Fetcher {
        let network = self.clone();
        Fetcher::new(PublicAddress::new().deny_domain("denied.example"))
            .timeout(Duration::from_secs(3600))
            .resolver(move |name| {
                let mut world = network.world();
                world.look_ups += 1;
                Ok(match name {
                    "intranet.example" => vec![[10, 0, 0, 1].into()],
                    "a.example" if world.answers.len() > 1 => world.answers.pop_front().unwrap(),
                    "a.example" => world.answers[0].clone(),
                    _ => vec![PUBLIC.parse().unwrap()],
                })
            })
    }

    fn get(&self, fetcher: &Fetcher) -> Result<Page, Error> {
        fetcher.get_over("https://a.example/", || self.clone().chain(RustlsConnector::default()))
    }

    fn dialled(&self) -> Vec<String> {
        self.world().dialled.iter().map(SocketAddr::to_string).collect()
    }
}

fn reply(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status} -\r\n{headers}\r\nContent-Length: {}\r\n\r\n", body.len()).as_bytes(), body]
        .concat()
}

fn page() -> Vec<u8> {
    reply(200, "Content-Type: Text/HTML; charset=utf-8", b"hello")
}

fn redirect(location: &str) -> Vec<u8> {
    reply(302, &format!("Location: {location}"), b"")
}

fn fetch(reply: Vec<u8>, set_up: impl Fn(Fetcher) -> Fetcher) -> Result<Page, Error> {
    let network = Network::new(&[&[PUBLIC]], [reply]);
    network.get(&set_up(network.fetcher()))
}

#[test]
fn a_name_is_resolved_once_and_those_addresses_are_dialled() {
    let network = Network::new(&[&[PUBLIC, "2600::1"], &["10.0.0.1"]], [page()]);
    assert_eq!(network.get(&network.fetcher()).unwrap().body, b"hello");
    assert_eq!(network.dialled(), ["1.2.3.4:443", "[2600::1]:443"]);
    let world = network.world();
    assert!(world.look_ups == 1 && String::from_utf8_lossy(&world.sent).contains("host: a.example\r\n"));
}

#[test]
fn tls_gets_the_name() {
    let network = Network::new(&[&[PUBLIC]], []);
    assert!(matches!(network.get(&network.fetcher()), Err(Error::TimedOut)));
    let hello = &network.world().sent;
    assert!(hello[0] == 22 && memchr::memmem::find(hello, b"a.example").is_some());
}

#[test]
fn a_private_a_mixed_or_an_empty_answer_dials_nothing() {
    for answer in [&["10.0.0.1"][..], &[PUBLIC, "10.0.0.1"], &["::1", PUBLIC], &["::ffff:127.0.0.1"], &[]] {
        let network = Network::new(&[answer, &[PUBLIC]], [page()]);
        assert!(matches!(network.get(&network.fetcher()), Err(Error::Denied(_))), "{answer:?}");
        assert_eq!(network.dialled(), [""; 0]);
    }
}

#[test]
fn a_name_that_turns_private_is_denied_at_the_next_hop() {
    let network = Network::new(&[&[PUBLIC], &["10.0.0.1"]], [redirect("/next"), page()]);
    assert!(matches!(network.get(&network.fetcher()), Err(Error::Denied(Denial::Address { .. }))));
    assert_eq!(network.dialled(), ["1.2.3.4:443"]);
}

#[test]
fn a_redirect_to_a_forbidden_place_is_denied_at_any_hop() {
    for (hops, location) in (0..6).flat_map(|hops| FORBIDDEN.iter().map(move |location| (hops, location))) {
        let replies = vec![redirect("//b.example/"); hops].into_iter().chain([redirect(location), page()]);
        let network = Network::new(&[&[PUBLIC]], replies);
        assert!(matches!(network.get(&network.fetcher()), Err(Error::Denied(_))), "{location}");
        assert_eq!(network.dialled(), vec!["1.2.3.4:443"; hops + 1]);
    }
}

#[test]
fn five_redirects_are_followed_to_the_final_url() {
    let after = |hops| {
        let network = Network::new(
            &[&[PUBLIC]],
            (0..hops).map(|hop| redirect(&format!("//b.example/{hop}#f"))).chain([page()]),
        );
        network.get(&network.fetcher())
    };
    assert_eq!(after(5).unwrap().url, "https://b.example/4#f");
    assert!(matches!(after(6), Err(Error::Denied(Denial::TooManyRedirects))));
}

#[test]
fn the_status_and_the_content_type_must_fit() {
    let image = || reply(200, "Content-Type: image/png", b"");
    assert!(matches!(fetch(image(), |it| it), Err(Error::ContentType(found)) if found == "image/png"));
    assert_eq!(fetch(image(), |it| it.content_types(["IMAGE/png"])).unwrap().content_type, "image/png");
    assert!(matches!(fetch(reply(200, "X: y", b""), |it| it), Err(Error::ContentType(_))));
    for status in [201, 302, 404] {
        assert!(
            matches!(fetch(reply(status, "Content-Type: text/html", b""), |it| it), Err(Error::Status(it)) if it == status)
        );
    }
}

#[test]
fn the_size_counts_once_it_is_decompressed() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(&[b'a'; 100_000]).unwrap();
    let bomb = reply(200, "Content-Type: text/html\r\nContent-Encoding: gzip", &packed.finish().unwrap());
    assert!(matches!(fetch(bomb.clone(), |it| it.max_size(99_999)), Err(Error::TooLarge)));
    assert_eq!(fetch(bomb, |it| it.max_size(100_000)).unwrap().body.len(), 100_000);
}

#[test]
fn a_resolver_that_never_answers_meets_the_time_limit() {
    let silent = |_: &str| loop {
        std::thread::park();
    };
    assert!(matches!(
        fetch(page(), |it| it.timeout(Duration::from_millis(1)).resolver(silent)),
        Err(Error::TimedOut)
    ));
}

#[test]
fn proxy_variables_are_ignored() {
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output =
        again.arg("a_name_is_resolved_once").env("ALL_PROXY", "http://proxy.example").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"));
}

#[test]
fn only_visible_text_counts() {
    let check = PageCheck::new("Straße 1").script("Cyrillic").unwrap();
    assert!(check.check("<p>STRAS<i>SE</i>\n&nbsp;1 &#1103;").is_ok());
    for hidden in [
        "<!--{}-->",
        "<script>'<b>{}'</script>",
        "<style>{}</style>",
        "<a title='{}'>",
        "<template><p>{}</p></template>",
    ] {
        assert!(
            matches!(check.check(&(hidden.replace("{}", "Straße 1") + "я")), Err(Error::NameMissing)),
            "{hidden}"
        );
        assert!(
            matches!(check.check(&(hidden.replace("{}", "я") + "Straße 1")), Err(Error::ScriptMissing)),
            "{hidden}"
        );
    }
    assert!(PageCheck::new("a").script("Klingon").is_none());
    let page =
        |charset| reply(200, &format!("Content-Type: text/html; charset={charset}"), b"Strasse 1 \xff");
    assert!(fetch(page("windows-1251"), |it| it.page_check(check.clone())).is_ok());
    assert!(matches!(fetch(page("utf-8"), |it| it.page_check(check.clone())), Err(Error::ScriptMissing)));
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_location_leads_to_a_private_address(
        location in r"(https?:)?/{0,3}((a\.example|intranet\.example|127\.0\.0\.1|0x7f|\[::1\]|%2e|:80)[@\\/#.;]?){1,3}"
    ) {
        let network = Network::new(&[&[PUBLIC]], [redirect(&location), page()]);
        let _ = network.get(&network.fetcher());
        prop_assert!(network.dialled().iter().all(|place| place.starts_with("1.2.3.4:")));
    }
}
