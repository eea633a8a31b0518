import hypothesis

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis.settings.load_profile("seeded")

pytest_plugins = ["tests.support.workbench", "tests.support.browser"]
