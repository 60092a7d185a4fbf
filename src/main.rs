fn main() -> std::process::ExitCode {
    bunnyroids::run()
}
