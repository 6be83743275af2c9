//! The halves of a survey: one for each package, and the user's own.

use crate::project::{Project, Selection};
use crate::{Unusable, output};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::source::Source;
use sdk_parity_core::text::{printable, shell_word};
use sdk_parity_runner::{HalfSpec, Session, made_up_config, side_by_side};
use sdk_parity_survey::packages::{Language, Package, Spec, clients};
use std::path::Path;

pub struct Halves {
    /// Those of the packages come first.
    pub specs: Vec<HalfSpec>,
    pub packages: Vec<Written>,
    /// Has what the clients are built from.
    pub blank: Operation,
}

/// A package, and its half.
pub struct Written {
    pub package: Package,
    pub name: String,
    pub source: String,
    /// None in the user's own half.
    client: Option<String>,
}

impl Halves {
    pub fn prepare(specs: &[Spec], selection: &Selection) -> Result<Halves, Unusable> {
        let project = (specs.is_empty() || !selection.halves.is_empty())
            .then(|| Project::open_for_clients(selection))
            .transpose()?;
        let own = project.as_ref().map(|own| own.halves.clone()).unwrap_or_default();
        if specs.len() + own.len() < 2 {
            return Err(Unusable::new("a survey needs two SDKs or more")
                .help(Some("parity survey npm:NAME pypi:NAME")));
        }
        let say = |line: &str| output::note(&printable(line));
        let installed =
            side_by_side(specs, |own| Package::install(own, &say).map_err(|why| failed(own, &why)));
        let (packages, mut config) = write(installed.into_iter().collect::<Result<_, _>>()?)?;
        let half = |own: &Written| own.package.half(&own.name, &own.source).map_err(Unusable::new);
        let mut specs = packages.iter().map(half).collect::<Result<Vec<_>, _>>()?;
        let by_users = Vec::from_iter(
            packages.iter().zip(&specs).filter(|(own, _)| own.client.is_none()).map(|own| own.1.clone()),
        );
        let mut blank = project.map_or_else(
            || sdk_parity_survey::blank(&Json::object::<&str>([])),
            |mut own| own.fixtures.operations.remove(0),
        );
        let made_up = (!by_users.is_empty()).then(|| made_up_config(&by_users));
        config.extend(
            made_up.iter().chain([&*blank.config]).filter_map(Json::as_object).flat_map(Clone::clone),
        );
        blank.config = Json::Object(config).into();
        specs.extend(own);
        Ok(Halves { specs, packages, blank })
    }

    pub fn clients(&self) -> Map<String> {
        self.packages.iter().filter_map(|own| Some((own.name.clone(), own.client.clone()?))).collect()
    }

    /// For a half that shows no methods.
    pub fn without_client(&self, side: usize, why: &str) -> Unusable {
        match self.packages.get(side).and_then(|own| Some((own, own.client.as_ref()?))) {
            Some((own, client)) => ask_for_client(&own.package, &format!("we tried `{client}`, and {why}")),
            None => Unusable::new(format!("{}: {why}", self.specs[side].argument)),
        }
    }
}

/// With each line of what an installer printed.
fn failed(spec: &Spec, why: &str) -> Unusable {
    let mut lines = why.lines();
    let first = Unusable::new(format!("{}: {}", spec.written, lines.next().unwrap_or_default()));
    Unusable(lines.take(20).fold(first.0, |text, line| format!("{text}\n  | {}", printable(line))))
}

/// Finds each client that the user has not given, and gives the `config` that those need.
fn write(packages: Vec<Package>) -> Result<(Vec<Written>, Map<Json>), Unusable> {
    let unwritten = Vec::from_iter(packages.iter().filter(|own| own.spec.half.is_none()));
    let constructors = side_by_side(&unwritten, |own| {
        let mut session =
            Session::start(own.half(own.spec.language.name(), &own.source("sdk")).map_err(Unusable::new)?, 0);
        let listed = session.constructors(own.module());
        session.finish();
        listed
            .map_err(|why| failed(&own.spec, &format!("{}\n{}", why.message, why.stack.unwrap_or_default())))
    });
    let constructors = constructors.into_iter().collect::<Result<Vec<_>, _>>()?;
    let described = Vec::from_iter(
        unwritten.iter().zip(&constructors).map(|(own, all)| (all, own.spec.language, own.module())),
    );
    let (found, config) = clients(&described);
    let unclear = unwritten
        .iter()
        .zip(&found)
        .filter_map(|(own, found)| Some(ask_for_client(own, found.as_ref().err()?)));
    if let Some(all) = unclear.reduce(|one, other| Unusable(format!("{one}\nerror: {other}"))) {
        return Err(all);
    }
    let (names, mut found) = (names(&packages), found.into_iter().flatten());
    let written = |(package, name): (Package, String)| {
        let own = package.spec.half.as_deref().map(Source::read).transpose()?;
        let client = own.is_none().then(|| found.next()).flatten().map(|own| own.expression);
        let source =
            own.map_or_else(|| package.source(client.as_deref().unwrap_or_default()), |own| own.text);
        Ok::<_, Unusable>(Written { package, name, source, client })
    };
    Ok((packages.into_iter().zip(names).map(written).collect::<Result<_, _>>()?, config))
}

/// By language; two of one language are `old` and `new`, so that a baseline outlives their versions.
fn names(packages: &[Package]) -> Vec<String> {
    let name = |(at, own): (usize, &Package)| match packages
        .iter()
        .filter(|other| other.spec.language == own.spec.language)
        .count()
    {
        1 => own.spec.language.name().to_owned(),
        _ if packages.len() == 2 => ["old", "new"][at].to_owned(),
        _ => format!("{}-{}", own.spec.language.name(), at + 1),
    };
    packages.iter().enumerate().map(name).collect()
}

/// Writes the half with its one line left open, and never over a file.
fn ask_for_client(package: &Package, why: &str) -> Unusable {
    let (file, written) = (package.file_name(), &package.spec.written);
    let open = match package.spec.language {
        Language::Python => "sdk.TODO(config[\"api_key\"])",
        Language::TypeScript => "new sdk.TODO(config.api_key)",
    };
    let names =
        [file.clone()].into_iter().chain((2..).map(|number| file.replace("half", &format!("half-{number}"))));
    let source = package.source(open);
    let is_usable = |name: &String| {
        Path::new(name).symlink_metadata().is_err()
            || std::fs::read_to_string(name).is_ok_and(|own| own == source)
    };
    let file = names.into_iter().find(is_usable).unwrap_or_default();
    if let Err(unwritable) = output::write_file(Path::new(&file), source.as_bytes()) {
        return unwritable;
    }
    let again = shell_word(&format!("{written}={file}")).into_owned();
    let help = format!(
        "fill in the `client` line of {file}, which was written here, and name the package as {again}"
    );
    Unusable::new(format!("{written}: it is not clear how its client is made: {why}")).help(Some(help))
}
