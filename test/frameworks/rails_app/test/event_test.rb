require "test_helper"

class EventTest < ActiveSupport::TestCase
  test "the counter goes on above the fixtures" do
    assert_equal [42, 43], [Event.create!.id, Event.create!.id]
  end
end
