//! A half under the command: it speaks the half protocol, and the command judges.

use crate::Answer;
use crate::runs::{self, Ended, Options, Started};
use sdk_parity_core::half::Profile;
use sdk_parity_core::half::protocol::{self, Bye, Done, FromHalf, Hello, Stop, ToHalf};
use sdk_parity_mock::take_late;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Run(Box<Started>),
    Stop(Stop),
}

pub fn hello((half, imports): (Profile, Vec<String>)) -> Answer<FromHalf> {
    let package = Some(sdk_parity_core::VERSION.to_owned());
    Ok(FromHalf::Hello(Box::new(Hello {
        protocol: protocol::VERSION,
        half,
        package,
        imports,
        ..Hello::default()
    })))
}

pub fn receive((message, options): (ToHalf, Options)) -> Answer<Order> {
    match message {
        ToHalf::Run(job) => runs::start(*job, options).map(|started| Order::Run(Box::new(started))),
        ToHalf::Stop(stop) => Ok(Order::Stop(stop)),
    }
}

pub fn answer(ended: Ended) -> Answer<FromHalf> {
    let done = runs::finish(ended)?;
    Ok(FromHalf::Done(Box::new(Done { late: take_late(|_| true), ..done })))
}

pub fn bye((): ()) -> Answer<FromHalf> {
    Ok(FromHalf::Bye(Bye { late: take_late(|_| true) }))
}
