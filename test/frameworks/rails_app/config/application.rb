require "logger"
require "rails"
require "active_record/railtie"
require "rails/test_unit/railtie"

class Shop < Rails::Application
  config.load_defaults "#{Rails::VERSION::MAJOR}.#{Rails::VERSION::MINOR}"
  config.root = File.expand_path("..", __dir__)
  config.eager_load = false
  config.cache_classes = true
  # settings
end
